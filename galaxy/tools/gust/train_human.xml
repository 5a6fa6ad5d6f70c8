<tool id="gust_train_human" name="GUST train" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>a model on labelled genes</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements" image="gust-train-human"/>
    <version_command>gust-train-human --version</version_command>
    <command detect_errors="exit_code"><![CDATA[
        @READ_COHORTS@
        gust-train-human
            @LABELLED@
            --trees $trees
            --folds $folds
            #for $own in $own_features
                --feature '$own.feature'
            #end for
            --seed $seed
            @TRACKING@
            @THREADS@
            --out out
    ]]></command>
    <expand macro="cohort_names" elements="tables"/>
    <inputs>
        <expand macro="labelled"/>
        <param argument="--trees" type="integer" value="200" min="1" max="5000" label="Trees in the forest"/>
        <param argument="--folds" type="integer" value="10" min="2" max="100" label="Folds of cross-validation"/>
        <repeat name="own_features" title="Feature of your own">
            <param argument="--feature" type="text" optional="false" label="Column" help="A column of numbers that you added to every feature table.">
                <expand macro="plain_text"/>
                <validator type="empty_field"/>
            </param>
        </repeat>
        <expand macro="seed"/>
        <expand macro="tracking"/>
    </inputs>
    <outputs>
        <expand macro="file" name="model_file" file="model.skops" format="zip" label="model"/>
        <expand macro="scores"/>
        <expand macro="table" name="importance" label="importance of the features" columns="feature,importance"/>
        <expand macro="table" name="held_out" label="held-out probabilities" columns="table,cohort,gene_id,role,p_og,p_tsg,p_pg"/>
        <expand macro="files" name="figures" suffix="png" format="png" label="figures"/>
    </outputs>
    <tests>
        <test expect_num_outputs="6">
            <param name="tables" value="features.tsv" ftype="tabular"/>
            <param name="labels" value="labels.tsv" ftype="tabular"/>
            <param name="trees" value="20"/>
            <param name="folds" value="3"/>
            <param name="seed" value="1"/>
            <expand macro="is_model"/>
            <expand macro="output_has" name="metrics" pattern="\ndriver_auc\t(0\.[6-9]|1)"/>
            <expand macro="output_has" name="unused_labels" pattern="\tSIM00001\tno feature table is of this cohort\n$"/>
            <expand macro="output_has" name="importance" pattern="^feature\timportance\n"/>
            <expand macro="output_has" name="held_out" pattern="\tOG\t"/>
            <output_collection name="figures" type="list" count="3">
                <element name="roc" ftype="png">
                    <expand macro="is_figure"/>
                </element>
            </output_collection>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

It trains a forest to tell oncogenes, tumour suppressors and passengers apart, from human cohorts
whose drivers you know. Whole genes are held out to measure its accuracy. Most users need not train: the
bundled models are ready. A useful model takes many cohorts, and training refuses fewer than five genes
of a role.

Give the model to *GUST predict* or *GUST transfer*. If the administrator has configured an MLflow
server, it is also registered there as *gust-human*.

@LABELS_HELP@
    ]]></help>
    <expand macro="citations"/>
</tool>
