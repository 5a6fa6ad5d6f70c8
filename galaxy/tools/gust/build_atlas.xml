<tool id="gust_build_atlas" name="GUST build atlas" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>from the results of human cohorts</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <version_command>gust-build-atlas --version</version_command>
    <command detect_errors="exit_code"><![CDATA[
        #if len($features) != len($genes) or len($mutations) != len($genes)
            echo 'Give as many tables of features and of mutations as of genes, in the same order.' >&2 && exit 2 &&
        #end if
        #for $table, $files in (('genes', $genes), ('features', $features), ('mutations', $mutations))
            #for $number, $file in enumerate($files, 1)
                mkdir -p cohort_$number && ln -s '$file' cohort_$number/${table}.tsv &&
            #end for
        #end for
        gust-build-atlas
            #for $number in range(1, len($genes) + 1)
                cohort_$number
            #end for
            --names '$cohort_names'
            #if $atlas.source == 'bundled'
                --add-to bundled:gust-atlas
            #elif $atlas.source == 'history'
                --add-to '$atlas.file'
            #elif $atlas.source == 'mlflow'
                --add-to '$atlas.address'
            #end if
            #if $cancer_types
                --cancer-types '$cancer_types'
            #end if
            #for $file in $proteins or []
                --proteins '$file'
            #end for
            @TRACKING@
            @THREADS@
            --out out/atlas.zip
    ]]></command>
    <expand macro="cohort_names" elements="genes"/>
    <inputs>
        <param name="genes" type="data" format="tabular" multiple="true" label="Tables of genes" help="One for each human cohort, from GUST run or GUST predict. An element's name is its cohort's name."/>
        <param name="features" type="data" format="tabular" multiple="true" label="Tables of features" help="In the same order."/>
        <param name="mutations" type="data" format="tabular" multiple="true" label="Tables of mutations" help="In the same order."/>
        <expand macro="atlas" label="Atlas to add them to" none="None: start a new one" help="It must hold none of these tumours."/>
        <param argument="--cancer-types" type="data" format="@USER_TABLE@" optional="true" label="Cancer types" help="A table of cohort and cancer_type. Without it, each cohort is a type of its own."/>
        <param argument="--proteins" type="data" format="fasta,fasta.gz" multiple="true" optional="true" label="UniProt's human and mouse proteins" help="They carry residues to other species, in genes that the bundled atlas lacks."/>
        <expand macro="tracking"/>
    </inputs>
    <outputs>
        <expand macro="file" name="atlas_file" file="atlas.zip" format="zip" label="atlas"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="genes" value="human_genes.tsv" ftype="tabular"/>
            <param name="features" value="human_features.tsv" ftype="tabular"/>
            <param name="mutations" value="human_mutations.tsv" ftype="tabular"/>
            <conditional name="atlas">
                <param name="source" value="none"/>
            </conditional>
            <param name="cancer_types" value="cancer_types.tsv" ftype="tabular"/>
            <output name="atlas_file" ftype="zip">
                <assert_contents>
                    <has_archive_member path="drivers.parquet"/>
                </assert_contents>
            </output>
            <assert_stdout>
                <has_text text="from 200 tumours"/>
            </assert_stdout>
        </test>
        <test expect_failure="true" expect_exit_code="1">
            <param name="genes" value="human_genes.tsv" ftype="tabular"/>
            <param name="features" value="human_features.tsv" ftype="tabular"/>
            <param name="mutations" value="human_mutations.tsv" ftype="tabular"/>
            <conditional name="atlas">
                <param name="source" value="history"/>
                <param name="file" value="atlas.zip" ftype="zip"/>
            </conditional>
            <assert_stderr>
                <has_text text="would count twice"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

An atlas holds what many human cohorts showed: how often each gene drives, in which role and at which
residues. Small cohorts and other species draw on it. GUST comes with one, so build your own only to
add cohorts that it lacks.

Run *GUST run* over a collection of human cohorts with the default method, and tick *the mutations and
sites* and *the selection and the features* among its outputs. Then give the collections here.

**Output**

The atlas, for *GUST run*, *GUST annotate* and *GUST featurize*. It holds counts by cohort, mutated
positions and a few hashes of each tumour's mutations, and no tumour's name. If the administrator has
configured an MLflow server, it is also registered there as *gust-atlas*.
    ]]></help>
    <expand macro="citations"/>
</tool>
