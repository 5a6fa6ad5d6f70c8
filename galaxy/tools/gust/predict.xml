<tool id="gust_predict" name="GUST predict" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>oncogenes, tumour suppressors and passengers</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements" image="gust-predict"/>
    <version_command>gust-predict --version</version_command>
    <command detect_errors="exit_code"><![CDATA[
        gust-predict
            --features '$features'
            @MODEL@
            @CALL_OPTIONS@
            @THREADS@
            --out out/genes.tsv
    ]]></command>
    <inputs>
        <expand macro="step_table" table="features" tool="featurize"/>
        <expand macro="model_or_bundled"/>
        <expand macro="call_options"/>
    </inputs>
    <outputs>
        <expand macro="table" name="genes" label="genes" columns="@GENES_COLUMNS@"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="features" value="features.tsv" ftype="tabular"/>
            <section name="extras">
                <param name="orthologues" value="orthologues.csv" ftype="csv"/>
                <param name="cancer_genes" value="truth.tsv" ftype="tabular"/>
                <param name="ranking" value="ranking.tsv" ftype="tabular"/>
            </section>
            <output name="genes">
                <expand macro="has_the_drivers">
                    <has_line_matching expression="ONC1\t.*\tHUMAN_ONC1\t.*"/>
                </expand>
            </output>
        </test>
        <test expect_num_outputs="1">
            <param name="features" value="features.tsv" ftype="tabular"/>
            <conditional name="model">
                <param name="source" value="history"/>
                <param name="file" value="model.skops" ftype="zip"/>
            </conditional>
            <section name="thresholds">
                <param name="fdr" value="0.05"/>
                <param name="min_altering" value="4"/>
                <param name="min_tumour_share" value="0.99"/>
            </section>
            <expand macro="output_has" name="genes" pattern="\nONC1\t\S+\t\S*\tundetermined\t"/>
        </test>
        <test expect_failure="true" expect_exit_code="1">
            <param name="features" value="features.tsv" ftype="tabular"/>
            <conditional name="model">
                <param name="source" value="mlflow"/>
                <param name="address" value="models:/absent@newest"/>
            </conditional>
            <assert_stderr>
                <has_text text="cannot fetch models:/absent@newest"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

It calls each mutated gene of a cohort from the table that *GUST featurize* made. Mouse cohorts take
the bundled mouse model and all other species the human one, unless you give a model of your own. Next
are *GUST interpret*, *GUST report* and *GUST compare with 20/20*.

@GENES_INTRODUCTION@

**Columns**

@GENES_HELP@
    ]]></help>
    <expand macro="citations"/>
</tool>
